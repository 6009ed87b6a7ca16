using MeltdownBench.Core.Machines;
using MeltdownBench.Core.Mitigations;
using MeltdownBench.Core.Runs;

namespace MeltdownBench.Core.Comparison;

internal enum Verdict { Inconclusive, Slower, Faster, Unchanged }

internal sealed record ComparisonDocument
{
    public const string CurrentFormat = "meltdownbench.comparison/1";

    public string Format { get; init; } = CurrentFormat;

    /// <summary>A change smaller than this counts as none.</summary>
    public double MarginPercent { get; init; } = VerdictRule.MarginPercent;

    public double ConfidencePercent { get; init; } = VerdictRule.ConfidencePercent;
    public required SideSummary Baseline { get; init; }
    public required IReadOnlyList<SideComparison> Comparisons { get; init; }
}

internal sealed record SideSummary(string Name, HostFacts Host, IReadOnlyList<MitigationStatus> Mitigations, IReadOnlyList<RunSummary> Runs)
{
    public static SideSummary Of(Side side) => new(side.Name, side.State.Host, side.State.Mitigations, [.. side.Runs.Select(RunSummary.Of)]);
}

/// <summary>One later side against the baseline.</summary>
internal sealed record SideComparison
{
    public required SideSummary Side { get; init; }
    public required IReadOnlyList<MitigationChange> MitigationChanges { get; init; }
    public required IReadOnlyList<WorkloadComparison> Workloads { get; init; }
    public required IReadOnlyList<Finding> Findings { get; init; }
}

/// <summary>Percentages are of the time for one operation, so positive is slower. Null is "could not be told".</summary>
internal sealed record WorkloadComparison
{
    public required string Id { get; init; }
    public Verdict Verdict { get; init; }
    public double? ChangePercent { get; init; }
    public double? LowPercent { get; init; }
    public double? HighPercent { get; init; }
    public double? BeforeNanoseconds { get; init; }
    public double? AfterNanoseconds { get; init; }

    /// <summary>For an inconclusive verdict: why, and what would settle it.</summary>
    public string? Advice { get; init; }
}
