using MeltdownBench.Core.Runs;
using MeltdownBench.Platform;

namespace MeltdownBench.Workloads.Harness;

/// <summary>What a worker leaves for its parent. It is binary because a JSON writer would take longer to start than a round.</summary>
internal abstract record WorkerReply
{
    public sealed record Measured(long OperationsPerSlice, IReadOnlyList<Slice> Slices, CpuTime Cpu) : WorkerReply
    {
        public Round ToRound(double startSeconds)
        {
            var round = Round.FromSlices(startSeconds, OperationsPerSlice, Slices);
            return round with
            {
                UserNanoseconds = Cpu.User.TotalNanoseconds / round.Operations,
                PrivilegedNanoseconds = Cpu.Privileged.TotalNanoseconds / round.Operations,
            };
        }
    }

    /// <summary><paramref name="CannotRunHere"/> marks a limit of this machine rather than a fault.</summary>
    public sealed record Failed(string Reason, bool CannotRunHere = false) : WorkerReply;

    public static WorkerReply Read(Stream stream)
    {
        using var reader = new BinaryReader(stream);
        if (!reader.ReadBoolean())
        {
            return new Failed(reader.ReadString(), reader.ReadBoolean());
        }

        long operations = reader.ReadInt64();
        var slices = new Slice[reader.ReadInt32()];
        for (int index = 0; index < slices.Length; index++)
        {
            slices[index] = new Slice(reader.ReadDouble(), reader.ReadDouble());
        }

        return new Measured(operations, slices, new CpuTime(new TimeSpan(reader.ReadInt64()), new TimeSpan(reader.ReadInt64())));
    }

    public void Write(Stream stream)
    {
        using var writer = new BinaryWriter(new BufferedStream(stream));
        writer.Write(this is Measured);
        if (this is Failed failed)
        {
            writer.Write(failed.Reason);
            writer.Write(failed.CannotRunHere);
        }
        else if (this is Measured measured)
        {
            writer.Write(measured.OperationsPerSlice);
            writer.Write(measured.Slices.Count);
            foreach (var slice in measured.Slices)
            {
                writer.Write(slice.Nanoseconds);
                writer.Write(slice.GaugeNanoseconds);
            }

            writer.Write(measured.Cpu.User.Ticks);
            writer.Write(measured.Cpu.Privileged.Ticks);
        }
    }
}
