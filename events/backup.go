package events

import "time"

// BackupMade says that a backup is safely stored.
type BackupMade struct {
	Position  uint64 `json:"position" doc:"Of the last event in it"`
	Scheduled bool   `json:"scheduled,omitempty"`
}

// SiteRestored follows the last event of a backup. What happened after that is lost, and providers may know of it,
// so no effect runs until EffectsResumed.
type SiteRestored struct {
	Taken time.Time `json:"taken"`
}

// EffectsResumed says that the payments which were open in the backup have been checked, or that a person won't wait.
type EffectsResumed struct {
	Checked int `json:"checked"`
}

func init() {
	define[BackupMade]("backup.made")
	define[SiteRestored]("site.restored")
	define[EffectsResumed]("site.effects_resumed")
}

// BackupNews is any event about backups and restores.
type BackupNews interface{ backupNews() }

func (BackupMade) backupNews()     {}
func (SiteRestored) backupNews()   {}
func (EffectsResumed) backupNews() {}
