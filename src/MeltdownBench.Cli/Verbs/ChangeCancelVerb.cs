using System.CommandLine;
using MeltdownBench.Cli.Changes;

namespace MeltdownBench.Cli.Verbs;

internal sealed class ChangeCancelVerb() : ChangeVerb("cancel", "Remove the change's start-up task. Its files stay, and it can still be completed by hand.")
{
    protected override Result Execute(ParseResult parsed, CancellationToken interrupted)
    {
        var evidence = StartedEvidence(parsed);
        new UnattendedCompletion(evidence).Remove("it was cancelled");
        using var steps = new ChangeSteps(evidence, interrupted);
        return new Result(steps.Current());
    }
}
