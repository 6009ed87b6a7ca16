using System.Diagnostics;
using CliWrap;
using MeltdownBench.Formats.Documents;

namespace MeltdownBench.Cli.Tests;

public sealed class InterruptionTests : IDisposable
{
    // setsid gives the run a process group of its own, as a terminal does, and env undoes an inherited "ignore SIGINT".
    private readonly Product product = new() { Launcher = ["setsid", "env", "--default-signal=INT,HUP", Rig.Executable] };

    public void Dispose() => product.Dispose();

    private static async Task UntilAsync(Func<bool> condition)
    {
        using var limit = new CancellationTokenSource(TimeSpan.FromMinutes(2));
        while (!condition())
        {
            await Task.Delay(50, limit.Token);
        }
    }

    private static bool GroupIsAlive(int group) => Directory.GetDirectories("/proc").Where(folder => char.IsDigit(folder["/proc/".Length])).Any(folder =>
    {
        try
        {
            string[] fields = File.ReadAllText($"{folder}/stat").Split(") ")[^1].Split(' ');
            return fields[0] != "Z" && fields[2] == $"{group}";
        }
        catch (IOException)
        {
            return false;
        }
    });

    private async Task<CommandTask<CommandResult>> StartMeasuringAsync()
    {
        Rig.LinuxOnly();
        var run = product.Command("run", "--only", "kernel.process-switch", "--only", "file.tiny-write", "--seconds", "300").ExecuteAsync();
        await UntilAsync(() => Directory.Exists(product.Results) && Directory.GetFiles(product.Results, "*.json").Length > 0);
        Assert.True(GroupIsAlive(run.ProcessId));
        return run;
    }

    [SkippableTheory]
    [InlineData("INT")]
    [InlineData("HUP")]
    public async Task Control_C_or_a_dropped_session_saves_a_partial_run_and_leaves_nothing_behind(string signal)
    {
        var run = await StartMeasuringAsync();
        await CliWrap.Cli.Wrap("bash").WithArguments(["-c", $"kill -{signal} -- -{run.ProcessId}"]).ExecuteAsync();

        Assert.Equal(130, (await run).ExitCode);
        var saved = RunFile.Read(Assert.Single(Directory.GetFiles(product.Results))).Run;
        Assert.True(saved.Partial);
        Assert.All(saved.Workloads, result => Assert.NotNull(result.NanosecondsPerOperation));
        Assert.Empty(Directory.GetFileSystemEntries(product.Folder["scratch"]));
        await UntilAsync(() => !GroupIsAlive(run.ProcessId));
    }

    [SkippableTheory]
    [InlineData("INT", true)]
    [InlineData("INT", false)]
    [InlineData("KILL", true)]
    [InlineData("KILL", false)]
    public async Task DiskSpd_and_a_users_command_end_with_the_run(string signal, bool diskSpd)
    {
        Rig.LinuxOnly();
        string pidFile = product.Folder["pid"], hang = $"sleep 600 & echo $! >'{pidFile}'; wait";
        var run = product.Command(diskSpd
            ? ["run", "--only", "disk.random-read", "--diskspd", DiskSpdTests.StandIn(product, hang)]
            : ["run", "--only", "command.*", "--command", $"hang={hang}"]).ExecuteAsync();
        await UntilAsync(() => File.Exists(pidFile) && new FileInfo(pidFile).Length > 0);
        int group = int.Parse(File.ReadAllText($"/proc/{File.ReadAllText(pidFile).Trim()}/stat").Split(' ')[4], null);
        Assert.True(GroupIsAlive(group));

        await CliWrap.Cli.Wrap("bash").WithArguments(["-c", $"kill -{signal} {run.ProcessId}"]).ExecuteAsync();

        Assert.Equal(signal == "INT" ? 130 : 137, (await run).ExitCode);
        await UntilAsync(() => !GroupIsAlive(group));
    }

    [SkippableFact]
    public async Task After_a_crash_the_workers_end_and_the_next_run_clears_the_scratch_folder()
    {
        var run = await StartMeasuringAsync();
        Process.GetProcessById(run.ProcessId).Kill();
        await run;
        await UntilAsync(() => !GroupIsAlive(run.ProcessId));
        Assert.Single(Directory.GetDirectories(product.Folder["scratch"], "meltdownbench*"));

        (await product.RunAsync("run", "--only", "control.arithmetic", "--seconds", "1", "--directory", product.Folder.Folder("elsewhere"))).Expect(0);

        Assert.Empty(Directory.GetDirectories(product.Folder["scratch"], "meltdownbench*"));
        Assert.Equal([true, false], new RunStore(product.Results).Scan().Runs.Select(saved => saved.Run.Partial));
    }
}
