using MeltdownBench.Core;
using MeltdownBench.Core.Comparison;
using MeltdownBench.Core.Exposure;
using MeltdownBench.Reports.Model;

namespace MeltdownBench.Reports.Documents;

internal static class ForecastReport
{
    private const int MostRows = 20;

    public static Report Of(ForecastDocument forecast) => new(
        $"Forecast for {forecast.Host}",
        forecast.Outcome switch
        {
            BudgetOutcome.WithinBudget => $"Within the budget of {forecast.BudgetPercent}%. ",
            BudgetOutcome.OverBudget => $"Over the budget of {forecast.BudgetPercent}%. ",
            BudgetOutcome.Inconclusive => $"Not cleared for the budget of {forecast.BudgetPercent}%. ",
            _ => "",
        } + (forecast.Basis == CostBasis.Published ? "Estimate from Linux data: " : "") + Headroom(forecast),
        forecast.Outcome switch { BudgetOutcome.WithinBudget => Tone.Good, BudgetOutcome.OverBudget => Tone.Bad, BudgetOutcome.Inconclusive => Tone.Unsure, _ => Tone.Neutral },
        [Processes(forecast, MostRows), .. Section.OfFindings(forecast.Findings)],
        new DataTable(
            ["host", "basis", "pid", "name", "cpuPercent", "changePercent", "lowPercent", "highPercent", "outcome", "findings"],
            forecast.Processes.Prepend(forecast.Machine).Select(each => new object?[]
            {
                forecast.Host, forecast.Basis, each.Pid, each.Name, each.CpuPercent, each.ChangePercent, each.LowPercent, each.HighPercent, each.Outcome, DataTable.Codes(forecast.Findings),
            })))
    {
        Answers =
        [
            new("The change", forecast.Change + "."),
            .. forecast.Costs.CallNanoseconds == default ? (Fact[])[] : [new("A kernel call", $"{forecast.Costs.CallNanoseconds.Low:+0;-0} to {forecast.Costs.CallNanoseconds.High:+0;-0} ns, {Words.Of(forecast.Basis)}.")],
            new("Who pays", WhoPays(forecast)),
        ],
    };

    public static string WhoPays(ForecastDocument forecast) =>
        forecast.Processes.Count == 0 ? "No process was busy when the machine was profiled."
        : forecast.Processes.Where(each => each.LowPercent is not null).Take(3).ToList() is { Count: > 0 } top ? $"{Words.List(top.Select(each => $"{each.Name} ({Range(each)})"))}."
        : "That cannot be told.";

    public static Section Processes(ForecastDocument forecast, int most) => new("Who pays",
    [
        new Table(
            [new("Process"), new("Pid", Numeric: true), new("CPU now", Numeric: true), new("Likely", Numeric: true), new("Range", Numeric: true), .. forecast.Outcome is null ? (Column[])[] : [new("Budget")]],
            [
                .. forecast.Processes.Take(most).Append(forecast.Machine).Select(each => (Cell[])
                [
                    each.Name, $"{each.Pid}", each.CpuPercent is { } cpu ? $"{cpu:0.0}%" : "?", each.ChangePercent is { } change ? Words.SignedPercent(change) : "?", Range(each),
                    .. each.Outcome is { } outcome ? [Words.Of(outcome)] : (Cell[])[],
                ]),
            ]),
        new Paragraph("The change is in CPU time for the same work. The likely figure counts kernel entries; the range adds TLB refills, slower code and the error seen on real servers."),
    ]);

    private static string Headroom(ForecastDocument forecast)
    {
        string missing = forecast.NoPublishedFigure.Count == 0 ? "" : $"no published figure for {Words.List(forecast.NoPublishedFigure)}";
        if (forecast.Machine.LowPercent is null)
        {
            return missing.Length > 0 ? $"{missing}." : "The profile shows no CPU load to forecast from.";
        }

        string peak = forecast is { PeakCpuPercent: { } now, LowPeakCpuPercent: { } low, HighPeakCpuPercent: { } high }
            ? $", so peak {now:0}% becomes {low:0} to {high:0}%" + (low > 100 ? ", which no longer fits" : high > 100 ? ", which may not fit" : "")
            : "";
        return $"CPU time {Range(forecast.Machine)}{peak}." + (missing.Length > 0 ? $" There is {missing}." : "");
    }

    private static string Range(LoadForecast each) => each is { LowPercent: { } low, HighPercent: { } high } ? Words.PercentRange(low, high) : "no figure";
}
