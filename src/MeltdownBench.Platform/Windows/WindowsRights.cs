using System.Runtime.Versioning;
using System.Security.AccessControl;
using System.Security.Principal;

namespace MeltdownBench.Platform.Windows;

[SupportedOSPlatform("windows")]
internal static class WindowsRights
{
    private const FileSystemRights GenericAll = (FileSystemRights)0x10000000, GenericWrite = (FileSystemRights)0x40000000;

    // Users may add entries to C:\ and to ProgramData. That cannot replace what is there.
    private const FileSystemRights Replacing =
        GenericAll | FileSystemRights.Delete | FileSystemRights.DeleteSubdirectoriesAndFiles | FileSystemRights.ChangePermissions | FileSystemRights.TakeOwnership;

    private const FileSystemRights Changing = Replacing | GenericWrite | FileSystemRights.WriteData | FileSystemRights.AppendData;

    // SYSTEM, Administrators and TrustedInstaller.
    private static readonly string[] Trusted = ["S-1-5-18", "S-1-5-32-544", "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464"];

    /// <summary>Who besides administrators can change it, or null.</summary>
    public static string? OtherWriter(FileSystemInfo entry, bool isAbove)
    {
        const AccessControlSections Sections = AccessControlSections.Owner | AccessControlSections.Access;
        FileSystemSecurity security = entry is DirectoryInfo folder ? folder.GetAccessControl(Sections) : ((FileInfo)entry).GetAccessControl(Sections);
        // The root of a drive cannot be renamed, whatever its rights say.
        var risky = !isAbove ? Changing : entry is DirectoryInfo { Parent: null } ? Replacing & ~FileSystemRights.Delete : Replacing;
        var writers = security.GetAccessRules(includeExplicit: true, includeInherited: true, typeof(SecurityIdentifier)).Cast<FileSystemAccessRule>()
            .Where(rule => rule.AccessControlType == AccessControlType.Allow && !rule.PropagationFlags.HasFlag(PropagationFlags.InheritOnly) && (rule.FileSystemRights & risky) != 0)
            .Select(rule => rule.IdentityReference.Value);
        // An owner can always change the rights.
        return writers.Append(security.GetOwner(typeof(SecurityIdentifier))?.Value ?? "anyone").FirstOrDefault(account => !Trusted.Contains(account)) is { } other
            ? other == "S-1-5-32-545" ? "every user" : $"the account {other}"
            : null;
    }

    /// <summary>Under ProgramData a new folder would let every user add files.</summary>
    public static void CreateForAdministrators(string path)
    {
        var security = new DirectorySecurity();
        security.SetSecurityDescriptorSddlForm("O:BAD:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;0x1200a9;;;BU)", AccessControlSections.Owner | AccessControlSections.Access);
        security.CreateDirectory(path);
    }
}
