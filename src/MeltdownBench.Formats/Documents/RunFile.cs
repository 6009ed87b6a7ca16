using MeltdownBench.Core.Mitigations;
using MeltdownBench.Core.Runs;
using MeltdownBench.Formats.Traces;

namespace MeltdownBench.Formats.Documents;

internal static class RunFile
{
    public static SavedRun Read(string path) => Parse(path, InputFile.ReadText(path));

    public static SavedRun Parse(string path, string text)
    {
        var run = DocumentJson.Parse<RunDocument>(path, text, RunDocument.CurrentFormat);
        if (run.Profile is not null)
        {
            ProfileFile.Checked(path, run.Profile);
        }

        return Fault(run) is { } fault ? throw DocumentJson.Damaged(path, fault) : new SavedRun(path, run);
    }

    /// <summary>The reader enforces nullability for fields but not for the items of a collection.</summary>
    public static bool HasNullItem(StateEvidence evidence) =>
        new IEnumerable<object?>?[] { evidence.Registry?.Values, evidence.Linux?.Vulnerabilities.Values, evidence.Linux?.BootSwitches }
            .Any(items => items?.Contains(null) == true);

    private static string? Fault(RunDocument run)
    {
        if (run.Workloads.Any(workload => workload is null || workload.Rounds.Contains(null)) || run.Findings.Contains(null) || HasNullItem(run.Evidence))
        {
            return "a list holds null";
        }

        return run.Workloads.GroupBy(workload => workload.Id).FirstOrDefault(same => same.Count() > 1) is { } twice
            ? $"{twice.Key} is listed twice"
            : run.Workloads.FirstOrDefault(workload => !workload.Rounds.All(round => round.IsPlausible)) is { } wrong
                ? $"a round of {wrong.Id} has an impossible time"
                : null;
    }
}
