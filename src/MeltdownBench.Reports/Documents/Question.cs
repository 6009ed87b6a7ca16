namespace MeltdownBench.Reports.Documents;

/// <summary>What a first screen answers, in this order and under these names in every report.</summary>
internal static class Question
{
    public const string Changed = "What changed";
    public const string Cost = "What it cost";
    public const string Who = "Who pays";
    public const string Sure = "How sure";
    public const string Next = "What to do";
}
