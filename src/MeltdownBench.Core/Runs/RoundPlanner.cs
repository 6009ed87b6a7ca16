using MeltdownBench.Core.Comparison;

namespace MeltdownBench.Core.Runs;

/// <summary>What is known of a workload so far: how long a round takes in all, and the rounds it has had.</summary>
internal sealed record WorkloadProgress(string Id, double RoundSeconds, IReadOnlyList<Round> Rounds);

/// <summary>
/// Plans a run pass by pass, so that every workload's rounds are spread over the whole of it. Each workload first gets
/// an equal share of most of the time; the spare time goes where another round narrows an interval most.
/// </summary>
internal static class RoundPlanner
{
    private const double SpareShare = 0.25;

    // Bounds what one hopelessly noisy workload can take from the others.
    private const int MostTimesItsShare = 2;

    /// <summary>The rounds of the next pass, unshuffled. Empty when the run is over.</summary>
    public static IReadOnlyList<string> NextPass(IReadOnlyList<WorkloadProgress> workloads, double elapsedSeconds, double totalSeconds)
    {
        if (workloads.Count == 0 || workloads.Any(workload => workload.Rounds.Count == 0))
        {
            return [.. workloads.Where(workload => workload.Rounds.Count == 0).Select(workload => workload.Id)];
        }

        var wanted = Allot(workloads, totalSeconds - elapsedSeconds, totalSeconds);

        // Take one step along the run, and whatever has fallen due by then.
        double step = 1.0 / Math.Max(1, wanted.Max(each => each.Value - each.Key.Rounds.Count));
        double position = elapsedSeconds / totalSeconds;
        position = step == 1 ? 1 : position + ((1 - position) * step);
        var behind = workloads.Where(workload => workload.Rounds.Count < wanted[workload]).ToList();
        var due = behind.Where(workload => workload.Rounds.Count <= position * (wanted[workload] - 0.5)).ToList();
        return [.. (due.Count > 0 ? due : behind.OrderBy(workload => (double)workload.Rounds.Count / wanted[workload]).Take(1)).Select(workload => workload.Id)];
    }

    /// <summary>How many rounds each workload should have when the run ends.</summary>
    private static Dictionary<WorkloadProgress, int> Allot(IReadOnlyList<WorkloadProgress> workloads, double secondsLeft, double totalSeconds)
    {
        // An interval needs a round in every block, even if that overruns the time.
        var wanted = workloads.ToDictionary(workload => workload, workload => Math.Max(Blocks.Count, workload.Rounds.Count));
        secondsLeft -= workloads.Sum(workload => (wanted[workload] - workload.Rounds.Count) * workload.RoundSeconds);

        double share = totalSeconds / workloads.Count;
        double Time(WorkloadProgress workload) => wanted[workload] * workload.RoundSeconds;
        void Give(Func<WorkloadProgress, bool> entitled, Func<WorkloadProgress, double> need)
        {
            while (workloads.Where(workload => entitled(workload) && workload.RoundSeconds <= secondsLeft).MaxBy(need) is { } next)
            {
                wanted[next]++;
                secondsLeft -= next.RoundSeconds;
            }
        }

        var widths = workloads.ToDictionary(workload => workload, workload => VerdictRule.Width(workload.Rounds) * Math.Sqrt(workload.Rounds.Count));
        Give(workload => Time(workload) < share * (1 - SpareShare), workload => -Time(workload));
        Give(workload => Time(workload) < share * MostTimesItsShare, workload => (widths[workload] ?? 0) / Math.Sqrt(wanted[workload]));
        return wanted;
    }
}
