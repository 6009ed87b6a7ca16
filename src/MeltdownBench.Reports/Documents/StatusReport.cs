using MeltdownBench.Core;
using MeltdownBench.Core.Mitigations;
using MeltdownBench.Reports.Model;

namespace MeltdownBench.Reports.Documents;

internal static class StatusReport
{
    public static Report Of(StatusDocument document)
    {
        var host = document.Hosts[0];
        bool exposed = host.Mitigations.Any(row => row.State is MitigationState.Off or MitigationState.Unavailable);
        return new Report(
            $"Mitigation state of {host.Name}",
            Summarise(host),
            exposed ? Tone.Unsure : Tone.Neutral,
            [new Section("Mitigations", [Mitigations(host)]), .. Section.OfFindings(host.Findings)],
            Data(document))
        {
            Answers = [.. MachineFacts.Of(host.Host), .. RegistryFacts(host.Evidence)],
        };
    }

    public static string Summarise(HostStatus host)
    {
        MitigationState[] order = [MitigationState.On, MitigationState.Off, MitigationState.Unavailable, MitigationState.NotNeeded, MitigationState.Unknown];
        var counts = order.Select(state => (State: state, Count: host.Mitigations.Count(row => row.State == state))).Where(each => each.Count > 0);
        return $"Mitigations: {Words.List(counts.Select(each => $"{each.Count} {Words.Of(each.State).Replace('-', ' ')}"))}.";
    }

    public static Table Mitigations(HostStatus host) => new(
        [new("Mitigation"), new("Name", Detail: true), new("State"), new("Why")],
        [.. host.Mitigations.Select(row => new Cell[] { row.Id, row.Name, Tones.CellOf(row.State), row.Reason })]);

    private static IEnumerable<Fact> RegistryFacts(StateEvidence evidence) => evidence.Registry is not { } registry ? [] :
    [
        new("Override", registry.GetValueOrDefault(RegistryValue.OverrideName)?.ToString() ?? Words.Unknown),
        new("Override mask", registry.GetValueOrDefault(RegistryValue.MaskName)?.ToString() ?? Words.Unknown),
    ];

    private static DataTable Data(StatusDocument document) => new(
        ["host", "id", "state", "needed", "requested", "mechanism", "reason", "cves", "findings"],
        from host in document.Hosts
        from row in host.Mitigations
        select new object?[]
        {
            host.Name, row.Id, row.State, row.Needed, row.Requested, row.Mechanism, row.Reason, string.Join(' ', row.Cves), DataTable.Codes(host.Findings),
        });
}
