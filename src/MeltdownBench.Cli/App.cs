using System.CommandLine;
using System.CommandLine.Parsing;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using MeltdownBench.Cli.Verbs;
using MeltdownBench.Core;
using MeltdownBench.Reports;

namespace MeltdownBench.Cli;

internal static class App
{
    public static string Version { get; } =
        typeof(App).Assembly.GetCustomAttribute<AssemblyInformationalVersionAttribute>()!.InformationalVersion.Split('+')[0];

    public static string Generator => $"MeltdownBench {Version}";

    public static int Run(string[] args)
    {
        if (Console.IsErrorRedirected)
        {
            Console.SetError(new StreamWriter(Console.OpenStandardError(), new UTF8Encoding(false)) { AutoFlush = true });
        }

        var root = new RootCommand("Measures what the Meltdown and Spectre family of mitigations costs this machine.")
        {
            new StatusVerb(),
            new ExplainVerb(),
            new RunVerb(),
            new CompareVerb(),
            new ProfileVerb(),
            new ForecastVerb(),
            ChangeVerb.Group(),
            new FleetVerb(),
            new ReportVerb(),
            new TrialVerb(),
            new ImportVerb(),
            new ListVerb(),
        };

        // A label or a path may start with @, so response files are off.
        var parsed = root.Parse(args.Length == 0 ? ["--help"] : args, new ParserConfiguration { ResponseFileTokenReplacer = null });
        if (parsed.Errors.Count > 0)
        {
            string name = string.Concat(parsed.Tokens.Where(token => token.Type == TokenType.Command).Select(token => $" {token.Value}"));
            return Fail($"{string.Join(' ', parsed.Errors[^1].Message.Split('\n', StringSplitOptions.TrimEntries))} See 'meltdownbench{name} --help'.");
        }

        using var interrupted = new CancellationTokenSource();
        void Interrupt(PosixSignalContext signal)
        {
            // The first signal asks a run to save and clean up; the second is left to end the process.
            signal.Cancel = parsed.CommandResult.Command is Verb running && running.IsInterruptible(parsed) && !interrupted.IsCancellationRequested;
            interrupted.Cancel();
        }

        using var onControlC = PosixSignalRegistration.Create(PosixSignal.SIGINT, Interrupt);
        using var onTerminate = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Interrupt);

        // A dropped SSH session. Windows ends the process as soon as this handler returns, so there the next run cleans up.
        using var onHangUp = PosixSignalRegistration.Create(PosixSignal.SIGHUP, Interrupt);
        try
        {
            // The parser's own actions are --help and --version.
            return parsed is { Action: null, CommandResult.Command: Verb verb } ? verb.ExecuteAndShow(parsed, interrupted.Token) : parsed.Invoke();
        }
        catch (OperationCanceledException) when (interrupted.IsCancellationRequested)
        {
            return (int)ExitCode.Interrupted;
        }
        catch (Exception error) when (error is UserException or IOException or UnauthorizedAccessException)
        {
            return Fail(error.Message);
        }
    }

    public static void Tell(string message)
    {
        try
        {
            Console.Error.WriteLine(PlainText.Of(message));
        }
        catch (IOException)
        {
            // The terminal has gone, and there may still be a run to save.
        }
    }

    /// <summary>Piped output is UTF-8 whatever the console's code page.</summary>
    public static StreamWriter OpenOutput() =>
        new(Console.OpenStandardOutput(), Console.IsOutputRedirected ? new UTF8Encoding(false) : Console.Out.Encoding);

    private static int Fail(string message)
    {
        Tell($"error: {message}");
        return (int)ExitCode.Error;
    }
}
