using MathNet.Numerics.Distributions;
using MathNet.Numerics.Statistics;

namespace MeltdownBench.Core.Comparison;

/// <summary>
/// A shared machine holds one level for a while and then moves, so neighbouring rounds are not independent. The
/// samples are the medians of a few blocks of consecutive rounds.
/// </summary>
internal static class Blocks
{
    public const int Count = 4;

    public static IEnumerable<T[]> Split<T>(IReadOnlyList<T> rounds)
    {
        int blocks = Math.Min(Count, rounds.Count);
        return Enumerable.Range(0, blocks)
            .Select(block => rounds.Take((block * rounds.Count / blocks)..((block + 1) * rounds.Count / blocks)).ToArray());
    }

    public static double[] Medians(IReadOnlyList<double> values) => [.. Split(values).Select(block => block.Median())];

    /// <summary>Half of the 95% interval of the level, or null when there are too few rounds to have one.</summary>
    public static double? HalfWidth(IReadOnlyList<double> values) => values.Count < Count
        ? null
        : StudentT.InvCDF(0, 1, Count - 1, 0.975) * Medians(values).StandardDeviation() / Math.Sqrt(Count);
}
