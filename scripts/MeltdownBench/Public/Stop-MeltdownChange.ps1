function Stop-MeltdownChange {
    <#
    .SYNOPSIS
    Removes a change's start-up task.

    .DESCRIPTION
    For a change that was called off. Its files stay, and it can still be completed by hand.

    .EXAMPLE
    Stop-MeltdownChange CHG0012345 -ComputerName (Get-Content ring1.txt)

    No server of the ring will measure anything at its next start.
    #>
    [CmdletBinding(SupportsShouldProcess, PositionalBinding = $false)]
    [OutputType('MeltdownBench.Change', 'MeltdownBench.ServerResult')]
    param(
        # The change's name.
        [Parameter(Mandatory, Position = 0)] [ValidatePattern('^\w[\w-]*$')] [string] $Ticket,
        # Where the server keeps its changes, if not in the folder that all accounts share.
        [string] $ChangesPath,
        # Servers to do this on. Each gives one MeltdownBench.ServerResult.
        [ValidateNotNull()] [string[]] $ComputerName,
        # Sessions to do this in. They are left open.
        [ValidateNotNullOrEmpty()] [System.Management.Automation.Runspaces.PSSession[]] $Session,
        # The account for -ComputerName over WinRM.
        [pscredential] $Credential,
        # How many servers at a time (default 4). Guests that share a host or storage slow each other.
        [ValidateRange(1, 64)] [int] $ThrottleLimit,
        # The folder that the servers' evidence is brought back to (default .\<Ticket>).
        [string] $Destination,
        # From New-MeltdownRemoteOption: SSH, the time limit, and the builds to copy.
        [PSTypeName('MeltdownBench.RemoteOption')] [psobject] $RemoteOption
    )

    $action = "Remove the start-up task of $Ticket"
    $verb = 'change', 'cancel', $Ticket
    if (Test-Remote -Bound $PSBoundParameters) {
        Invoke-OnServers -Cmdlet $PSCmdlet -Bound $PSBoundParameters -Job @{
            Verb = $verb; Action = $action; BringsEvidence = $true; DefaultDestination = $Ticket; ReceiptHours = 0
        }
    }
    elseif ($PSCmdlet.ShouldProcess([Environment]::MachineName, $action)) {
        Invoke-Verb -Verb $verb -Option @(ConvertTo-Option -Bound $PSBoundParameters)
    }
}
