namespace MeltdownBench.Core.Mitigations.Windows;

/// <summary>Where what the kernel does differs from what the registry asks, or cannot be read.</summary>
internal static class WindowsFindings
{
    public const string RebootPending = "reboot-pending";

    public static IEnumerable<Finding> For(HostStatus status)
    {
        var module = status.SpeculationControl!;
        if (module.Flag(ModuleProperty.BTIWindowsSupportPresent) == false || module.Flag(ModuleProperty.KVAShadowWindowsSupportPresent) == false)
        {
            yield return Finding.Warning("windows-unpatched", "This Windows does not know the Meltdown and Spectre mitigations.",
                "It lacks the update of January 2018, so no registry value has any effect.", "Install the current cumulative update and restart.");
        }

        if (new[] { status.Evidence.KvaShadowQuery, status.Evidence.SpeculationControlQuery }
            .FirstOrDefault(answer => answer is { Succeeded: false, Unsupported: false }) is { } failed)
        {
            yield return Finding.Warning("state-unreadable", $"The kernel refused to report its mitigations (status 0x{failed.Status:X8}).",
                "Security software or a sandbox may block the query.", "Run Get-SpeculationControlSettings on the same machine.");
        }

        var pending = status.Mitigations.Where(IsPending).Select(row => $"{row.Id} {Words.Of(row.Requested!.Value)}").ToList();
        if (pending.Count > 0)
        {
            yield return Finding.Warning(RebootPending, $"The registry asks for {Words.List(pending)}, which is not in effect.",
                "Windows reads these values only when it starts.", "Restart (a shutdown with fast startup is not enough), then check again.");
        }
    }

    private static bool IsPending(MitigationStatus row) =>
        row.Id is MitigationCatalog.KvaShadow or MitigationCatalog.BranchTarget or MitigationCatalog.Ssbd or MitigationCatalog.Bhi
        && (row.Requested, row.State) is (Request.On, MitigationState.Off) or (Request.Off, MitigationState.On);
}
