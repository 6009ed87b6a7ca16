using MathNet.Numerics.Distributions;
using MathNet.Numerics.Statistics;
using MeltdownBench.Core.Runs;

namespace MeltdownBench.Core.Comparison;

/// <summary>Welch's interval on the logarithms of block medians. docs/method.md gives the reasons.</summary>
internal static class VerdictRule
{
    public const double MarginPercent = 5;
    public const double ConfidencePercent = 99;

    public static WorkloadComparison Compare(string id, IReadOnlyList<Round> before, IReadOnlyList<Round> after)
    {
        double[] first = Samples(before), second = Samples(after);
        double change = second.Mean() - first.Mean();
        var result = new WorkloadComparison
        {
            Id = id,
            ChangePercent = Percent(change),
            BeforeNanoseconds = Math.Exp(first.Mean()),
            AfterNanoseconds = Math.Exp(second.Mean()),
        };
        if (Math.Min(first.Length, second.Length) < Blocks.Count)
        {
            return result with { Advice = "Too few rounds for an interval. Repeat the run." };
        }

        double a = Math.Max(first.Variance() / first.Length, 1e-18), b = Math.Max(second.Variance() / second.Length, 1e-18);
        double freedom = (a + b) * (a + b) / ((a * a / (first.Length - 1)) + (b * b / (second.Length - 1)));
        double reach = StudentT.InvCDF(0, 1, freedom, 0.5 + (ConfidencePercent / 200)) * Math.Sqrt(a + b);
        double margin = Math.Log(1 + (MarginPercent / 100));
        return result with
        {
            LowPercent = Percent(change - reach),
            HighPercent = Percent(change + reach),
            Verdict = change - reach > margin ? Verdict.Slower
                : change + reach < -margin ? Verdict.Faster
                : Math.Abs(change) + reach < margin ? Verdict.Unchanged
                : Verdict.Inconclusive,
        };
    }

    /// <summary>How uncertain one run's level is, on a log scale; null with too few rounds.</summary>
    public static double? Width(IReadOnlyList<Round> rounds) => Blocks.HalfWidth([.. rounds.Select(round => Math.Log(round.MedianNanoseconds))]);

    private static double[] Samples(IReadOnlyList<Round> rounds) => Blocks.Medians([.. rounds.Select(round => Math.Log(round.MedianNanoseconds))]);

    private static double Percent(double logRatio) => 100 * (Math.Exp(logRatio) - 1);
}
