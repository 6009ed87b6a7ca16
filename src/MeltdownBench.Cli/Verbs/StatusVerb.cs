using System.CommandLine;
using MeltdownBench.Core.Mitigations;
using MeltdownBench.Platform;
using MeltdownBench.Reports.Documents;

namespace MeltdownBench.Cli.Verbs;

internal sealed class StatusVerb() : Verb("status", "Show which mitigations are in effect.")
{
    protected override Result Execute(ParseResult parsed, CancellationToken interrupted)
    {
        var document = new StatusDocument { Hosts = [StateDecoder.Decode(Machine.Read())] };
        return new Result(document, StatusReport.Of(document));
    }
}
