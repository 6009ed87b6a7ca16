using MeltdownBench.Benchmarks;

// Linux only. Run these while nothing else does.
switch (args)
{
    case [Slowdown.Verb, var multiplications, .. var command] when command.Length > 0:
        Slowdown.Execute(int.Parse(multiplications, null), command);
        return 1;
    case ["peers", .. var names]:
        return await Peers.RunAsync(names);
    default:
        Console.Error.WriteLine("Usage: tools/benchmark.sh peers [NAME...] | slowdown MULTIPLICATIONS COMMAND...");
        return 1;
}
