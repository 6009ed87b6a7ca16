using System.CommandLine;
using MeltdownBench.Core.Mitigations;
using MeltdownBench.Core.Mitigations.Windows;
using MeltdownBench.Formats.State;
using MeltdownBench.Platform;
using MeltdownBench.Reports.Documents;

namespace MeltdownBench.Cli.Verbs;

internal sealed class StatusVerb() : Verb("status", "Show which mitigations are in effect, here or in saved files.", From, Expect)
{
    private static readonly Option<string[]> From = new("--from")
    {
        Description = "Read saved output of Get-SpeculationControlSettings, the registry, sysfs or lscpu. Repeatable.",
        HelpName = "FILE",
        AllowMultipleArgumentsPerToken = true,
    };

    private static readonly Option<string> Expect = new("--expect")
    {
        Description = "Check that what this FeatureSettingsOverride asks for is in effect. Exit 0 if so, 2 if not, 3 if pending or unknown.",
        HelpName = "OVERRIDE",
    };

    protected override Result Execute(ParseResult parsed, CancellationToken interrupted)
    {
        uint? expected = parsed.GetValue(Expect) is { } text ? OverrideValue.Parse(Expect.Name, text) : null;
        var hosts = parsed.GetValue(From) is { Length: > 0 } paths ? StateFiles.Read(paths) : [StateDecoder.Decode(Machine.Read())];
        var document = new StatusDocument { Hosts = expected is { } value ? [.. hosts.Select(host => Expectation.Check(host, value))] : hosts };
        return new Result(document, StatusReport.Of(document), document.Outcome switch
        {
            null or ExpectationOutcome.InEffect => ExitCode.Done,
            ExpectationOutcome.Unknown or ExpectationOutcome.Pending => ExitCode.NotCleared,
            _ => ExitCode.CheckFailed,
        });
    }
}
