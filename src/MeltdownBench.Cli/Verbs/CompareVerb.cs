using System.CommandLine;
using MeltdownBench.Core;
using MeltdownBench.Core.Comparison;
using MeltdownBench.Formats.Documents;
using MeltdownBench.Platform;
using MeltdownBench.Reports.Documents;

namespace MeltdownBench.Cli.Verbs;

internal sealed class CompareVerb() : Verb("compare", "Compare each later side with the first.", Sides)
{
    private static readonly Argument<string[]> Sides = new("SIDE") { Description = "Two or more of: a label, a run file, a folder of run files." };

    protected override Task<Result> ExecuteAsync(ParseResult parsed, CancellationToken interrupted)
    {
        string[] names = parsed.GetValue(Sides) ?? [];
        if (names.FirstOrDefault(name => name.StartsWith("--", StringComparison.Ordinal)) is { } unknown)
        {
            throw new UserException($"'{unknown}' is not an option of compare. See 'meltdownbench compare --help'.");
        }

        if (names.Length < 2)
        {
            throw new UserException("compare needs at least two sides, as in 'meltdownbench compare before after'.");
        }

        var loader = new SideLoader(Store(parsed), Machine.Name);
        var document = SideComparer.Compare([.. names.Select(loader.Load)]);
        return Task.FromResult(new Result(document, ComparisonReport.Of(document)));
    }
}
