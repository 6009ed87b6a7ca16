using System.CommandLine;
using System.Diagnostics;
using MeltdownBench.Core;
using MeltdownBench.Core.Comparison;
using MeltdownBench.Core.Runs;
using MeltdownBench.Formats;
using MeltdownBench.Formats.Documents;
using MeltdownBench.Platform;
using MeltdownBench.Reports;
using MeltdownBench.Reports.Documents;
using MeltdownBench.Workloads.Harness;

namespace MeltdownBench.Cli.Verbs;

internal sealed class RunVerb() : Verb(
    "run", "Record the mitigation state, time the workloads and save a run.", [Label, .. MeasuringOptions.All, Baseline, Output])
{
    private static readonly Option<string> Label = new("--label", "-l")
    {
        Description = "A name to compare the run by, such as before or after.",
        HelpName = "NAME",
        DefaultValueFactory = _ => "run",
    };

    private static readonly Option<string> Baseline = new("--baseline") { Description = "Compare the new run with this side.", HelpName = "SIDE" };
    private static readonly Option<string> Output = new("--output", "-o") { Description = "Also save the run as this new file.", HelpName = "FILE" };

    public override bool Interruptible => true;

    protected override async Task<Result> ExecuteAsync(ParseResult parsed, CancellationToken interrupted)
    {
        // Everything that can be refused is refused before any time is spent.
        var request = MeasuringOptions.Read(parsed, RunLabel.Checked(parsed.GetRequiredValue(Label)));
        var store = Store(parsed);
        var baseline = parsed.GetValue(Baseline) is { } side ? new SideLoader(store, Machine.Name).Load(side) : null;
        string? copy = CheckedOutput(parsed);
        store.RequireWritable();

        using var session = new RunSession(request, store.Folder, App.Version);
        var clock = Stopwatch.StartNew();
        foreach (var finding in await session.LookAroundAsync(interrupted))
        {
            TerminalWriter.Write(finding, Console.Error);
        }

        await ProgressDisplay.ShowAsync(clock, request.Time, step => session.MeasureAsync(clock, step, partial => store.Save(partial), interrupted));
        var run = session.ToDocument(partial: interrupted.IsCancellationRequested);
        if (!run.Workloads.Any(result => result.Rounds.Count > 0))
        {
            interrupted.ThrowIfCancellationRequested();
            throw new UserException($"No workload could be measured, so no run was saved. {run.Workloads[0].Id}: {run.Workloads[0].Reason}");
        }

        var saved = store.Save(run);
        App.Tell($"Saved: {saved.Path}");
        if (copy is not null)
        {
            OutputFile.Write(copy, DocumentJson.Serialize(run), overwrite: false);
        }

        var exitCode = run.Partial ? ExitCode.Interrupted
            : run.Workloads.Any(result => result.Status == WorkloadStatus.Measured) ? ExitCode.Done
            : ExitCode.Error;
        if (baseline is null)
        {
            return new Result(run, RunReport.Of(run), exitCode);
        }

        var comparison = SideComparer.Compare([baseline, Side.Of(run.Label, [saved])]);
        return new Result(comparison, ComparisonReport.Of(comparison), exitCode);
    }

    private string? CheckedOutput(ParseResult parsed)
    {
        if (parsed.GetValue(Output) is not { } path)
        {
            return null;
        }

        OutputFile.RequireWritable(Output.Name, path, mayReplaceReport: false);
        return HtmlPath(parsed) is { } page && Path.GetFullPath(page).Equals(Path.GetFullPath(path), StringComparison.OrdinalIgnoreCase)
            ? throw new UserException($"--output and --html both name '{path}'. Give each a file of its own.")
            : path;
    }
}
