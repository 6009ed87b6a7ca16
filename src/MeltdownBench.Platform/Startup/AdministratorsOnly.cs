using MeltdownBench.Core;
using MeltdownBench.Platform.Linux;
using MeltdownBench.Platform.Windows;

namespace MeltdownBench.Platform.Startup;

/// <summary>Whoever can change what a start-up task reads can run code as SYSTEM or root.</summary>
internal static class AdministratorsOnly
{
    /// <summary>Checks each path, all that is in it, and the folders above it, any of which could be swapped for another.</summary>
    public static void Require(IEnumerable<string> paths)
    {
        var everything = new EnumerationOptions { RecurseSubdirectories = true, IgnoreInaccessible = false, AttributesToSkip = 0 };
        foreach (string path in paths.Select(Path.GetFullPath).Select(Path.TrimEndingDirectorySeparator).Distinct())
        {
            FileSystemInfo top = Directory.Exists(path) ? new DirectoryInfo(path) : new FileInfo(path);
            foreach (var entry in ((top as DirectoryInfo)?.EnumerateFileSystemInfos("*", everything) ?? []).Prepend(top))
            {
                Require(entry, isAbove: false);
            }

            RequireAbove(top);
        }
    }

    private static void RequireAbove(FileSystemInfo entry)
    {
        for (var above = Directory.GetParent(entry.FullName); above is not null; above = above.Parent)
        {
            Require(above, isAbove: true);
        }
    }

    private static void Require(FileSystemInfo entry, bool isAbove)
    {
        if ((OperatingSystem.IsWindows() ? WindowsRights.OtherWriter(entry, isAbove) : LinuxRights.OtherWriter(entry.FullName, isAbove)) is { } writer)
        {
            throw new UserException($"A start-up task runs with full rights, and {writer} can change '{entry.FullName}'. Keep MeltdownBench and its changes folder "
                + $"where only administrators can write, such as {(OperatingSystem.IsWindows() ? "Program Files" : "/opt and /var/lib")}.");
        }

        if (entry.LinkTarget is not null && entry.ResolveLinkTarget(returnFinalTarget: true) is { } target)
        {
            Require(target, isAbove);
            RequireAbove(target);
        }
    }
}
