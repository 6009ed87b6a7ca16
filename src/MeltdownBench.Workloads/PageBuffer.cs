using MeltdownBench.Platform;

namespace MeltdownBench.Workloads;

/// <summary>Page-aligned memory outside the managed heap.</summary>
internal sealed unsafe class PageBuffer(int bytes) : IDisposable
{
    public byte* Start { get; } = KernelCalls.MapSmallPages((nuint)bytes);

    public Span<byte> Span => new(Start, bytes);

    public void Dispose() => KernelCalls.Unmap(Start, (nuint)bytes);
}
