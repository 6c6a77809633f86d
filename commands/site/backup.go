package site

import (
	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/backup"
	"storyhall/internal/store"
)

var backups = store.NewDocs[backup.Standing](commands.Schema, "backups")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.BackupNews) { backups.Edit(s, events.Site).Apply(e) })
}

// BackupsOf returns where the site stands with its backups.
func BackupsOf(r store.Reader) backup.Standing { return backups.Get(r, events.Site) }

// NoteBackup says that a backup has been downloaded and stored.
type NoteBackup struct {
	Position uint64 `json:"position" minimum:"1" doc:"Of the last event in it"`
}

// ResumeEffects lets effects run after a restore.
func ResumeEffects(tx *commands.Tx, checked int) {
	if BackupsOf(tx).Restored {
		tx.Emit(events.Site, events.EffectsResumed{Checked: checked})
	}
}

// BackupRoutes serves the commands about backups.
func BackupRoutes(api *commands.API) {
	commands.Perform(api, "POST /admin/backups", "Note that a backup is stored", commands.Administrator, func(tx *commands.Tx, c NoteBackup) error {
		tx.Emit(events.Site, events.BackupMade{Position: c.Position})
		return nil
	})
	commands.Perform(api, "POST /admin/effects/resume", "After a restore, stop waiting for payments that can't be checked", commands.Administrator,
		func(tx *commands.Tx, _ struct{}) error {
			ResumeEffects(tx, 0)
			return nil
		})
}
