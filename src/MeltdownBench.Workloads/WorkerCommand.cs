using System.Diagnostics;
using System.Reflection;
using MeltdownBench.Workloads.Harness;

namespace MeltdownBench.Workloads;

/// <summary>How to start this program again, as a worker or as a workload's helper.</summary>
internal sealed record WorkerCommand(string Executable, IReadOnlyList<string> Arguments)
{
    public static WorkerCommand OfThisProgram()
    {
        string executable = Environment.ProcessPath!;
        bool hosted = Path.GetFileNameWithoutExtension(executable).Equals("dotnet", StringComparison.OrdinalIgnoreCase);
        return new WorkerCommand(executable, hosted ? [Assembly.GetEntryAssembly()!.Location] : []);
    }

    /// <summary>The child's standard input is a pipe that we hold, and it ends itself when that closes.</summary>
    public ProcessStartInfo StartInfo(string role, params string[] roleArguments) => new(Executable, [.. Arguments, Worker.Verb, role, .. roleArguments])
    {
        RedirectStandardInput = true,
        RedirectStandardOutput = true,
        Environment =
        {
            // Code is optimised from its first call, and no compiler thread runs beside the timed one.
            ["DOTNET_TieredCompilation"] = "0",
            // A worker that is killed would leave its diagnostics socket in the temporary folder.
            ["DOTNET_EnableDiagnostics"] = "0",
            // ONEDAL here would divert training to another library.
            ["MLNET_BACKEND"] = "",
        },
    };
}
