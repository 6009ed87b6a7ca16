using System.CommandLine;
using MeltdownBench.Core;
using MeltdownBench.Core.Comparison;
using MeltdownBench.Formats.Documents;
using MeltdownBench.Platform;
using MeltdownBench.Reports.Documents;

namespace MeltdownBench.Cli.Verbs;

internal sealed class CompareVerb() : Verb("compare", "Compare each later side with the first.", [Sides, Host, .. BudgetOptions.All])
{
    private static readonly Argument<string[]> Sides = new("SIDE") { Description = "Two or more of: a label, a run file, a folder of run files, a file of saved state." };
    private static readonly Option<string> Host = new("--host") { Description = "The machine to take from state files that hold several.", HelpName = "NAME" };

    protected override Result Execute(ParseResult parsed, CancellationToken interrupted)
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

        var loader = new SideLoader(Store(parsed), Machine.Name) { ChosenHost = parsed.GetValue(Host) };
        var document = SideComparer.Compare([.. names.Select(loader.Load)], BudgetOptions.Read(parsed));
        return new Result(document, ComparisonReport.Of(document), BudgetOptions.ExitCodeOf(document.Outcome));
    }
}
