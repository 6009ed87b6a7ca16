using System.IO.Enumeration;
using MeltdownBench.Core;
using MeltdownBench.Core.Exposure;
using MeltdownBench.Core.Fleet;
using MeltdownBench.Core.Mitigations;
using MeltdownBench.Core.Runs;
using MeltdownBench.Formats.Documents;
using MeltdownBench.Formats.State;
using MeltdownBench.Formats.Traces;

namespace MeltdownBench.Formats.Fleet;

/// <summary>Sorts the files under a folder by server. Runs and our own profiles are only indexed, and are read whole later.</summary>
internal sealed class FleetFolder(FleetOptions options)
{
    // Reports, checksums and notes sit beside the evidence. Other text may be saved state, and is ignored if it is not.
    private static readonly string[] MustBeEvidence = [".json", ".clixml", ".reg", ".etl"];
    private static readonly string[] MayBeEvidence = [".txt", ".csv", ".tsv", ".xml", ".zip"];

    public (IReadOnlyList<ServerSource> Servers, IReadOnlyList<Finding> Unreadable) Scan(string folder)
    {
        if (!Directory.Exists(folder))
        {
            throw new UserException($"'{folder}' is not a folder. Name the folder that holds the servers' runs.");
        }

        var entries = Files(folder).Order(StringComparer.Ordinal).AsParallel().AsOrdered().SelectMany(Index).ToList();
        List<Finding> unreadable = [.. entries.OfType<Unreadable>().Select(entry => entry.Finding)];
        // Saved state in another tool's form is read together, since one machine's may be spread over several files.
        var states = StateFiles.Read(entries.OfType<ForeignState>().Select(entry => entry.Path), mayBeOneMachine: false).Select(state => new State(state));
        List<ServerSource> servers =
        [
            .. entries.OfType<ServerEntry>().Concat(states).GroupBy(entry => Ring.ShortName(entry.Host), StringComparer.OrdinalIgnoreCase)
                .Select(same => new ServerSource(same.Key, () => Load([.. same]))),
        ];
        return servers.Count > 0 || options.Ring is not null ? (servers, unreadable)
            : throw new UserException(unreadable is [var first, ..] ? first.Message : $"'{folder}' holds no run, status file or profile. Name the folder that they were collected in.");
    }

    private static FileSystemEnumerable<string> Files(string folder) =>
        new(folder, (ref FileSystemEntry entry) => entry.ToSpecifiedFullPath(), new EnumerationOptions { RecurseSubdirectories = true, IgnoreInaccessible = false, AttributesToSkip = 0 })
        {
            ShouldIncludePredicate = (ref FileSystemEntry entry) => !entry.IsDirectory && entry.FileName[0] != '.',
            // A link could lead back to where it is.
            ShouldRecursePredicate = (ref FileSystemEntry entry) => entry.FileName[0] != '.' && !entry.IsHidden && entry.ToFileSystemInfo().LinkTarget is null,
        };

    private static IEnumerable<Entry> Index(string path)
    {
        string extension = Path.GetExtension(path).ToLowerInvariant();
        try
        {
            return MustBeEvidence.Contains(extension) || MayBeEvidence.Contains(extension) ? Recognise(path) : [];
        }
        catch (Exception error) when (error is UserException or IOException or UnauthorizedAccessException)
        {
            return MustBeEvidence.Contains(extension) || error is not UserException ? [new Unreadable(RunStore.Unreadable(error.Message))] : [];
        }
    }

    private static List<Entry> Recognise(string path)
    {
        string? text = ProfileFile.IsTrace(path) ? null : InputFile.ReadText(path);
        if (text is null || ProfileFile.IsPerformanceLog(text))
        {
            var profile = ProfileFile.Read(path);
            return [new Profile(profile.Host.Name == Words.Unknown ? Path.GetFileName(path) : profile.Host.Name, () => profile)];
        }

        switch (DocumentJson.KindOf(path, text))
        {
            case null:
                StateFiles.Read([(path, text)]);
                return [new ForeignState(path)];
            case RunFile.Kind:
                var run = DocumentJson.Parse<Heading>(path, text, RunDocument.CurrentFormat);
                return [new Run(run.Host.Name, run.Label ?? "", path)];
            case ProfileFile.Kind:
                return [new Profile(DocumentJson.Parse<Heading>(path, text, ProfileDocument.CurrentFormat).Host.Name, () => ProfileFile.Read(path))];
            case StateFiles.Kind:
                return [.. StateFiles.Read([(path, text)]).Select(state => new State(state))];
            default:
                return [];
        }
    }

    private ServerEvidence Load(List<ServerEntry> entries)
    {
        List<Finding> unreadable = [];
        List<T> Readable<T>(IEnumerable<Func<T>> reads)
        {
            List<T> found = [];
            foreach (var read in reads)
            {
                try
                {
                    found.Add(read());
                }
                catch (UserException error)
                {
                    unreadable.Add(RunStore.Unreadable(error.Message));
                }
            }

            return found;
        }

        IReadOnlyList<SavedRun> Runs(string label) => RunStore.Distinct(Readable(
            entries.OfType<Run>().Where(run => run.Label.Equals(label, StringComparison.OrdinalIgnoreCase)).Select<Run, Func<SavedRun>>(run => () => RunFile.Read(run.Path))));
        return new ServerEvidence(
            Runs(options.BeforeLabel), Runs(options.AfterLabel), [.. entries.OfType<State>().Select(entry => entry.Status)], Readable(entries.OfType<Profile>().Select(entry => entry.Read)), unreadable);
    }

    private abstract record Entry;

    private sealed record Unreadable(Finding Finding) : Entry;

    private sealed record ForeignState(string Path) : Entry;

    private abstract record ServerEntry(string Host) : Entry;

    private sealed record Run(string Host, string Label, string Path) : ServerEntry(Host);

    private sealed record Profile(string Host, Func<ProfileDocument> Read) : ServerEntry(Host);

    private sealed record State(HostStatus Status) : ServerEntry(Status.Name);

    private sealed record Heading(string? Label, Heading.Machine Host)
    {
        public sealed record Machine(string Name);
    }
}
