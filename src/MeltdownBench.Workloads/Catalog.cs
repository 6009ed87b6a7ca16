using MeltdownBench.Core;
using MeltdownBench.Core.Runs;
using MeltdownBench.Workloads.Cpu;
using MeltdownBench.Workloads.Disk;
using MeltdownBench.Workloads.Files;
using MeltdownBench.Workloads.Kernel;
using MeltdownBench.Workloads.Learning;
using MeltdownBench.Workloads.Network;

namespace MeltdownBench.Workloads;

internal static class Catalog
{
    public static IReadOnlyList<WorkloadDefinition> All { get; } =
    [
        KernelCall.Definition,
        TlbRefill.Definition,
        PageFault.Definition,
        ProcessSwitch.Definition,
        TickCount.Definition,
        Arithmetic.Definition,
        StoreBypass.Definition,
        UnbufferedRead.Sequential,
        UnbufferedRead.Random,
        TinyWrite.Definition,
        Metadata.Definition,
        Connect.Definition,
        BoostedTrees.Definition,
        LogisticRegression.Definition,
    ];

    public static WorkloadDefinition Get(string id) => All.First(definition => definition.Id == id);

    /// <summary>The preset's workloads, or with <paramref name="only"/> any of the catalog's.</summary>
    public static IReadOnlyList<WorkloadDefinition> Select(Preset preset, IReadOnlyList<string> only, IReadOnlyList<string> skip)
    {
        string[] ids = [.. All.Select(definition => definition.Id)];
        WorkloadPattern.RequireMatches("--only", only, ids);
        WorkloadPattern.RequireMatches("--skip", skip, ids);
        var chosen = All
            .Where(definition => only.Count > 0 ? WorkloadPattern.AnyMatches(only, definition.Id) : preset.Includes(definition))
            .Where(definition => !WorkloadPattern.AnyMatches(skip, definition.Id))
            .ToList();
        return chosen.Count > 0 ? chosen : throw new UserException("--skip leaves no workload to run. Remove one of its patterns.");
    }
}
