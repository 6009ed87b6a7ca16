using System.Reflection;

namespace MeltdownBench.Cli.Tests;

/// <summary>Runs the Pester files in tests/PowerShell against the real executable.</summary>
public class PowerShellModuleTests
{
    private static readonly string Pester = typeof(PowerShellModuleTests).Assembly.GetCustomAttributes<AssemblyMetadataAttribute>().Single(each => each.Key == "Pester").Value!;

    [SkippableTheory]
    [InlineData("Compatibility")]
    [InlineData("Cmdlets")]
    [InlineData("Change")]
    [InlineData("WindowsChecks")]
    public Task Pester_passes(string file) => RunAsync(file, []);

    [SkippableFact]
    public Task Pester_passes_over_SSH()
    {
        Rig.Root();
        Rig.Require(File.Exists("/usr/sbin/sshd"), "an SSH server");
        return RunAsync("Remoting", new() { ["MELTDOWNBENCH_LINUX_BUILD"] = Rig.Build("linux-x64") });
    }

    private static async Task RunAsync(string file, Dictionary<string, string?> variables)
    {
        string folder = Path.Combine(Rig.Repository, "tests", "PowerShell");
        using var product = new Product
        {
            Launcher = [Rig.Program(OperatingSystem.IsWindows() ? "pwsh.exe" : "pwsh"), "-NoProfile", "-NonInteractive", "-File", Path.Combine(folder, "Invoke-Tests.ps1")],
            // sshd's settings cannot hold the awkward name of the usual temporary folder.
            Variables = new(variables) { ["MELTDOWNBENCH_EXECUTABLE"] = Rig.Executable, ["TMPDIR"] = null, ["NO_COLOR"] = "1", ["POWERSHELL_TELEMETRY_OPTOUT"] = "1" },
        };
        (await product.RunAsync("-Pester", Pester, "-Path", Path.Combine(folder, $"{file}.Tests.ps1"))).Expect(0);
    }
}
