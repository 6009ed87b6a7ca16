using System.Reflection;

namespace MeltdownBench.Workloads;

/// <summary>How to start this program again, as a worker or as a workload's helper.</summary>
internal sealed record WorkerCommand(string Executable, IReadOnlyList<string> Arguments)
{
    public static IReadOnlyDictionary<string, string?> Environment { get; } = new Dictionary<string, string?>
    {
        // Code is optimised from its first call, and no compiler thread runs beside the timed one.
        ["DOTNET_TieredCompilation"] = "0",
        // A worker that is killed would leave its diagnostics socket in the temporary folder.
        ["DOTNET_EnableDiagnostics"] = "0",
        // This would divert training to another library.
        ["MLNET_BACKEND"] = null,
    };

    public static WorkerCommand OfThisProgram()
    {
        string executable = System.Environment.ProcessPath!;
        bool hosted = Path.GetFileNameWithoutExtension(executable).Equals("dotnet", StringComparison.OrdinalIgnoreCase);
        return new WorkerCommand(executable, hosted ? [Assembly.GetEntryAssembly()!.Location] : []);
    }
}
