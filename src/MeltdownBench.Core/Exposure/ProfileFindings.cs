namespace MeltdownBench.Core.Exposure;

/// <summary>What a profile lacks, in the same words whatever its source.</summary>
internal static class ProfileFindings
{
    public static Finding NoCalls(string cause, string advice) =>
        Finding.Warning("calls-not-counted", "System calls were not counted for each process.", cause, advice);

    public static Finding LostEvents(long count) => Finding.Warning("events-lost", $"The trace lost {count:#,0} events or buffers.",
        "Rates are too low, and system calls may be charged to the wrong process.", "Record it again at a quieter time, or with larger buffers.");
}
