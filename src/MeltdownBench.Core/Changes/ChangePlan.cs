using MeltdownBench.Core.Comparison;
using MeltdownBench.Core.Runs;

namespace MeltdownBench.Core.Changes;

/// <summary>What the start of a change leaves for its completion. It holds no command line, since an administrator will act on it.</summary>
internal sealed record ChangePlan(MeasuringChoice Measuring, ChangeCriteria Criteria)
{
    public const string CurrentFormat = "meltdownbench.change-plan/1";

    public string Format { get; } = CurrentFormat;
}

/// <summary>What a change is judged by.</summary>
internal sealed record ChangeCriteria(uint? ExpectedOverride, double? BudgetPercent, IReadOnlyList<string> Gates, bool IgnoreBoot)
{
    internal Budget? Budget => BudgetPercent is { } percent ? new Budget(percent, Gates, IgnoreBoot) : null;

    /// <summary>These, with what they leave open taken from <paramref name="earlier"/>.</summary>
    public ChangeCriteria Over(ChangeCriteria earlier) => new(
        ExpectedOverride ?? earlier.ExpectedOverride, BudgetPercent ?? earlier.BudgetPercent, Gates.Count > 0 ? Gates : earlier.Gates, IgnoreBoot || earlier.IgnoreBoot);
}
