using MeltdownBench.Core;
using MeltdownBench.Core.Comparison;
using MeltdownBench.Core.Mitigations;
using MeltdownBench.Reports.Charts;
using MeltdownBench.Reports.Model;

namespace MeltdownBench.Reports.Documents;

internal static class ComparisonReport
{
    public static Report Of(ComparisonDocument document)
    {
        var last = document.Comparisons[^1];
        var verdicts = last.Workloads.GroupBy(change => change.Verdict).Select(same => $"{same.Count()} {Words.Of(same.Key)}");
        return new Report(
            $"{document.Baseline.Host.Name}: {document.Baseline.Name} against {Words.List(document.Comparisons.Select(each => each.Side.Name))}",
            $"Workloads: {Words.List(verdicts)}.",
            last.Workloads.Any(change => change.Verdict == Verdict.Slower) ? Tone.Bad : Tone.Neutral,
            [.. document.Comparisons.SelectMany(each => Sections(document, each))],
            new DataTable(
                ["side", "id", "verdict", "changePercent", "lowPercent", "highPercent", "findings"],
                from each in document.Comparisons
                from change in each.Workloads
                select new object?[] { each.Side.Name, change.Id, change.Verdict, change.ChangePercent, change.LowPercent, change.HighPercent, DataTable.Codes(each.Findings) }));
    }

    private static IEnumerable<Section> Sections(ComparisonDocument document, SideComparison comparison)
    {
        yield return new Section("Mitigations that changed",
        [
            comparison.MitigationChanges.Count == 0
                ? new Paragraph("None.")
                : new Table([new("Mitigation"), new("Before"), new("After")], [.. comparison.MitigationChanges.Select(Row)]),
        ]);
        var drawn = comparison.Workloads.Where(change => change.ChangePercent is not null).Select(change => (change.Id, change)).ToList();
        yield return new Section("Workloads",
        [
            .. drawn.Count == 0 ? (Block[])[] : [new Chart(ChangeChart.Key, () => ChangeChart.Draw(drawn, document.MarginPercent, null))],
            new Table([new("Workload"), new("Change", Numeric: true), new("99% interval", Numeric: true), new("Verdict")], [.. comparison.Workloads.Select(Row)]),
        ]);
        foreach (var section in Section.OfFindings(comparison.Findings))
        {
            yield return section;
        }
    }

    private static Cell[] Row(MitigationChange change) => [change.Id, Tones.CellOf(change.Before), Tones.CellOf(change.After)];

    private static Cell[] Row(WorkloadComparison change) =>
    [
        change.Id,
        change.ChangePercent is { } percent ? Words.SignedPercent(percent) : "",
        change is { LowPercent: { } low, HighPercent: { } high } ? Words.PercentRange(low, high) : "",
        Tones.CellOf(change.Verdict),
    ];
}
