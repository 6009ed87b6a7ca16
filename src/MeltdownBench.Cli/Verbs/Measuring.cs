using MeltdownBench.Core;
using MeltdownBench.Core.Runs;
using MeltdownBench.Formats.Documents;
using MeltdownBench.Reports;
using MeltdownBench.Workloads.Harness;

namespace MeltdownBench.Cli.Verbs;

/// <summary>Connects a run session to the terminal.</summary>
internal static class Measuring
{
    /// <summary>One run for each arm, marked partial if interrupted. Throws when nothing at all was measured.</summary>
    public static IReadOnlyList<RunDocument> Run(
        RunRequest request, IReadOnlyList<Arm> arms, RunStore store, Action<RunDocument> checkpoint, CancellationToken interrupted)
    {
        store.RequireWritable();
        using var session = new RunSession(request, arms, store.Folder, App.Version);
        if (request.Settle > TimeSpan.Zero)
        {
            App.Tell($"Waiting up to {request.Settle.TotalMinutes:0.##} minutes for the machine to be quiet");
        }

        foreach (var finding in session.Begin(interrupted))
        {
            TerminalWriter.Write(finding, Console.Error);
        }

        ProgressDisplay.Show(session.Clock, request.Time, step => session.Measure(step, checkpoint, interrupted));
        var runs = session.ToDocuments(partial: interrupted.IsCancellationRequested);
        if (runs.FirstOrDefault(run => run.Workloads.All(result => result.Rounds.Count == 0)) is { } empty)
        {
            interrupted.ThrowIfCancellationRequested();
            throw new UserException($"No workload could be measured, so nothing was saved. {empty.Workloads[0].Id}: {empty.Workloads[0].Reason}");
        }

        return runs;
    }
}
