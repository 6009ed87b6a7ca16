using MeltdownBench.Core.Mitigations;
using MeltdownBench.Core.Runs;

namespace MeltdownBench.Core.Comparison;

internal static class SideComparer
{
    public static ComparisonDocument Compare(IReadOnlyList<Side> sides)
    {
        RequireDistinctRuns(sides);
        return new ComparisonDocument
        {
            Baseline = SideSummary.Of(sides[0]),
            Comparisons = [.. sides.Skip(1).Select(side => Compare(sides[0], side))],
        };
    }

    private static void RequireDistinctRuns(IReadOnlyList<Side> sides)
    {
        if (sides.SelectMany(side => side.Runs).GroupBy(saved => saved.Run.Id).FirstOrDefault(same => same.Count() > 1) is { } shared)
        {
            throw new UserException($"The run '{shared.First().Path}' is on more than one side. Compare it with a different run.");
        }
    }

    private static SideComparison Compare(Side before, Side after) => new()
    {
        Side = SideSummary.Of(after),
        MitigationChanges = MitigationChange.Between(before.State, after.State),
        Workloads =
        [
            .. before.Runs.Concat(after.Runs).SelectMany(saved => saved.Run.Workloads).Select(result => result.Id).Distinct()
                .Select(id => CompareWorkload(id, before, after)),
        ],
        Findings = [.. before.Findings.Union(after.Findings), .. after.State.Findings],
    };

    private static WorkloadComparison CompareWorkload(string id, Side before, Side after)
    {
        List<WorkloadResult> Measured(Side side) => [.. side.ResultsOf(id).Where(result => result is { Status: WorkloadStatus.Measured, Rounds.Count: > 0 })];
        List<WorkloadResult> first = Measured(before), second = Measured(after);
        return first.Count == 0 || second.Count == 0 ? new WorkloadComparison { Id = id, Advice = "Not measured on both sides." }
            : first.Concat(second).DistinctBy(result => (result.Version, result.Settings)).Count() > 1
                ? new WorkloadComparison { Id = id, Advice = "The work differs between the sides." }
                : VerdictRule.Compare(id, [.. first.SelectMany(result => result.Rounds)], [.. second.SelectMany(result => result.Rounds)]);
    }
}
