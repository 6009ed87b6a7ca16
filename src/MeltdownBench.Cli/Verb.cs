using System.CommandLine;
using MeltdownBench.Core;
using MeltdownBench.Formats;
using MeltdownBench.Formats.Documents;
using MeltdownBench.Reports;
using MeltdownBench.Reports.Html;
using MeltdownBench.Reports.Model;

namespace MeltdownBench.Cli;

internal enum OutputFormat { Text, Json, Csv, Markdown }

/// <summary>What a verb found: the document for programs, the report for people, and the exit code.</summary>
internal sealed record Result(object Document, Report Report, ExitCode ExitCode = ExitCode.Done);

/// <summary>A command with a result. It has the options that all of them share, and shows the result in the form asked for.</summary>
internal abstract class Verb : Command
{
    private readonly Option<OutputFormat> format =
        TypedOption.Choice("--format", "The form of the result on standard output.", Enum.GetValues<OutputFormat>(), Words.Of, "-f");

    private readonly Option<string> html = new("--html") { Description = "Also write a self-contained HTML report.", HelpName = "FILE" };

    private readonly Option<string> results = new("--results")
    {
        Description = $"Where runs are kept (default: {RunStore.Variable}, else the local application data folder).",
        HelpName = "DIR",
    };

    protected Verb(string name, string description, params Symbol[] symbols)
        : base(name, description)
    {
        foreach (var symbol in symbols)
        {
            if (symbol is Option option)
            {
                Add(option);
            }
            else
            {
                Add((Argument)symbol);
            }
        }

        Add(format);
        Add(html);
        Add(results);
    }

    /// <summary>The verb watches its cancellation token, so Ctrl+C need not end the process at once.</summary>
    public virtual bool IsInterruptible(ParseResult parsed) => false;

    protected abstract Result Execute(ParseResult parsed, CancellationToken interrupted);

    protected RunStore Store(ParseResult parsed) => RunStore.At(parsed.GetValue(results));

    protected string? HtmlPath(ParseResult parsed) => parsed.GetValue(html);

    public int ExecuteAndShow(ParseResult parsed, CancellationToken interrupted)
    {
        string? page = HtmlPath(parsed);
        if (page is not null)
        {
            OutputFile.RequireWritable(html.Name, page, mayReplaceReport: true);
        }

        var result = Execute(parsed, interrupted);
        Show(result, parsed.GetValue(format));
        if (page is not null)
        {
            OutputFile.Write(page, HtmlWriter.Render(result.Report, $"MeltdownBench {App.Version}"), overwrite: true);
            App.Tell($"Report: {Path.GetFullPath(page)}");
        }

        return (int)result.ExitCode;
    }

    private static void Show(Result result, OutputFormat format)
    {
        using var output = App.OpenOutput();
        switch (format)
        {
            case OutputFormat.Json:
                DocumentJson.Write(result.Document, output.BaseStream);
                break;
            case OutputFormat.Csv:
                CsvTableWriter.Write(result.Report.Data, output);
                break;
            case OutputFormat.Markdown:
                MarkdownWriter.Write(result.Report, output);
                break;
            default:
                TerminalWriter.Write(result.Report, output, TerminalWriter.OutputTakesColour);
                break;
        }
    }
}
