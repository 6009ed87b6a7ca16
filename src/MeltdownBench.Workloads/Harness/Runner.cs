using System.Diagnostics;
using MathNet.Numerics.Statistics;
using MeltdownBench.Core.Runs;
using MeltdownBench.Workloads.Disk;

namespace MeltdownBench.Workloads.Harness;

/// <summary>Takes the rounds of a run, one worker at a time, and keeps the results so far.</summary>
internal sealed class Runner(IReadOnlyList<WorkloadDefinition> definitions, WorkerLauncher launcher, ScratchFolder scratch)
{
    private readonly Dictionary<string, Entry> entries = definitions.ToDictionary(definition => definition.Id, definition => new Entry(definition));

    public IReadOnlyList<WorkloadResult> Results => [.. definitions.Select(definition => entries[definition.Id].ToResult())];

    /// <summary>Runs until <paramref name="clock"/> reads <paramref name="time"/>. The callbacks run while nothing is being timed.</summary>
    public async Task RunAsync(Stopwatch clock, TimeSpan time, Action<string> onStep, Func<Task> afterPass, CancellationToken interrupted)
    {
        PrepareDiskFile(onStep, interrupted);
        while (RoundPlanner.NextPass(Progress(), clock.Elapsed.TotalSeconds, time.TotalSeconds).ToArray() is { Length: > 0 } pass)
        {
            Random.Shared.Shuffle(pass);
            foreach (string id in pass)
            {
                onStep(id);
                double start = clock.Elapsed.TotalSeconds;
                var reply = await launcher.RunAsync(id, scratch, interrupted);
                entries[id].Add(reply, start, clock.Elapsed.TotalSeconds - start);
            }

            await afterPass();
        }
    }

    private List<WorkloadProgress> Progress() =>
    [
        .. entries.Values.Where(entry => entry.Failure is null)
            .Select(entry => new WorkloadProgress(entry.Definition.Id, entry.Durations.Median(), entry.Rounds)),
    ];

    private void PrepareDiskFile(Action<string> onStep, CancellationToken interrupted)
    {
        var readers = entries.Values.Where(entry => entry.Definition.DiskBytesPerOperation is not null).ToList();
        if (readers.Count == 0)
        {
            return;
        }

        string? obstacle = DiskFile.WhyNotOn(scratch.Volume);
        try
        {
            if (obstacle is null)
            {
                onStep("writing the test file");
                DiskFile.Write(scratch.DiskFile, DiskFile.Bytes, interrupted);
            }
        }
        catch (IOException error)
        {
            File.Delete(scratch.DiskFile);
            obstacle = $"The test file could not be written: {error.Message}";
        }

        readers.ForEach(entry => entry.Failure = obstacle is null ? null : new WorkerReply.Failed(obstacle, CannotRunHere: true));
    }

    private sealed record Entry(WorkloadDefinition Definition)
    {
        public List<Round> Rounds { get; } = [];
        public List<double> Durations { get; } = [];
        public WorkerReply.Failed? Failure { get; set; }

        public void Add(WorkerReply reply, double startSeconds, double seconds)
        {
            Durations.Add(seconds);
            Failure = reply as WorkerReply.Failed;
            if (reply is WorkerReply.Measured measured)
            {
                Rounds.Add(measured.ToRound(startSeconds));
            }
        }

        public WorkloadResult ToResult()
        {
            var result = new WorkloadResult
            {
                Id = Definition.Id,
                Version = Definition.Version,
                Settings = Definition.Settings,
                BytesPerOperation = Definition.DiskBytesPerOperation,
            };
            // The rounds before a failure are kept, but give no figure: they may be the lucky ones.
            return Failure is not null
                ? result with { Status = Failure.CannotRunHere ? WorkloadStatus.Skipped : WorkloadStatus.Failed, Reason = Failure.Reason, Rounds = [.. Rounds] }
                : Rounds.Count == 0
                    ? result with { Status = WorkloadStatus.Skipped, Reason = "The run ended before its first round." }
                    : result.WithRounds([.. Rounds]);
        }
    }
}
