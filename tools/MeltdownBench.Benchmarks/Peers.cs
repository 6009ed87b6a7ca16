using MathNet.Numerics.Statistics;

namespace MeltdownBench.Benchmarks;

/// <summary>Shows that the harness is not what is measured: our figure beside a specialised tool's, taken in turns.</summary>
internal static class Peers
{
    private const int Turns = 9;

    private static readonly Peer[] All =
    [
        new("kernel.call", "perf bench syscall basic", "ns", 0.9, 1.1,
            () => OursAsync("kernel.call"), () => PerfAsync("perf", "bench", "syscall", "basic", "--loop", "4000000")),
    ];

    public static async Task<int> RunAsync(string[] names)
    {
        bool allMet = true;
        foreach (var peer in All.Where(peer => names.Length == 0 || names.Contains(peer.Name)))
        {
            List<(double Ours, double Theirs)> turns = [];
            for (int turn = 0; turn < Turns; turn++)
            {
                turns.Add((await peer.Ours(), await peer.Theirs()));
            }

            double[] ratios = [.. turns.Select(turn => turn.Ours / turn.Theirs)];
            bool met = ratios.Median() >= peer.LeastRatio && ratios.Median() <= peer.MostRatio;
            allMet &= met;
            Console.WriteLine($"{peer.Name}: {turns.Select(turn => turn.Ours).Median():0.#} {peer.Unit}; {peer.Tool}: {turns.Select(turn => turn.Theirs).Median():0.#}; "
                + $"median ratio {ratios.Median():0.00} ({ratios.Min():0.00} to {ratios.Max():0.00}); target {(met ? "met" : "MISSED")}");
        }

        return allMet ? 0 : 1;
    }

    private static async Task<double> OursAsync(string id, params string[] options) =>
        (await Shell.MeasureAsync(null, ["--only", id, "--seconds", "2", .. options])).Workloads[0].NanosecondsPerOperation!.Value;

    public static async Task<double> PerfAsync(params string[] command) => 1000 * await Shell.NumberAsync(@"([\d.]+) usecs/op", command);

    private sealed record Peer(string Name, string Tool, string Unit, double LeastRatio, double MostRatio, Func<Task<double>> Ours, Func<Task<double>> Theirs);
}
