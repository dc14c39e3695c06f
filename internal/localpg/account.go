package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// account is the user that Postgres runs as: the current one, unless that is root, which Postgres refuses.
type account struct {
	// other is nil for the current user.
	other *syscall.Credential
}

// accountFor prefers the owner of existing data, so that sudo does not take it from its user.
func accountFor(data string) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	if uid, gid, ok := owner(data); ok && uid != 0 {
		return account{&syscall.Credential{Uid: uid, Gid: gid}}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(found.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(found.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, nil
		}
	}
	return account{}, errors.New("it cannot run as root, and there is no user postgres or nobody; run as an ordinary user, or set database_url")
}

func owner(path string) (uid, gid uint32, ok bool) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, 0, false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, 0, false
	}
	return stat.Uid, stat.Gid, true
}

// adopt gives the data the owner and mode that Postgres insists on, which a copy may have lost.
func (a account) adopt(data string) error {
	if err := os.Chmod(data, 0o700); err != nil { //nolint:gosec // a folder needs its search bit
		return err
	}
	if uid, _, _ := owner(data); a.other == nil || uid == a.other.Uid {
		return nil
	}
	root, err := os.OpenRoot(data)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return root.Lchown(path, int(a.other.Uid), int(a.other.Gid))
	})
}

// command prepares a Postgres program that works on the open data folder.
func (a account) command(ctx context.Context, program string, data *os.File, args ...string) (*exec.Cmd, error) {
	path := data.Name()
	if a.other != nil && !openToAll(filepath.Dir(path)) {
		if runtime.GOOS != "linux" {
			return nil, fmt.Errorf("it cannot run as root, and no other user can enter %s; run as an ordinary user", filepath.Dir(path))
		}
		// The inherited descriptor leads straight to the data, so the folders above it stay closed.
		path = "/proc/self/fd/3"
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	// Postgres gets none of our environment's secrets.
	cmd.Env = []string{"PGDATA=" + path, "LC_ALL=C", "PATH=" + os.Getenv("PATH")}
	if libraries := os.Getenv("LD_LIBRARY_PATH"); libraries != "" {
		cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+libraries)
	}
	cmd.ExtraFiles = []*os.File{data}
	// In a session of its own it misses the Ctrl-C that starts our orderly shutdown.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.other, Setsid: true}
	return cmd, nil
}

// openToAll reports whether every user may enter the folder.
func openToAll(folder string) bool {
	resolved, err := filepath.EvalSymlinks(folder)
	return err == nil && searchable(folder) && searchable(resolved)
}

func searchable(folder string) bool {
	info, err := os.Stat(folder)
	if err != nil || info.Mode().Perm()&0o001 == 0 {
		return false
	}
	parent := filepath.Dir(folder)
	return parent == folder || searchable(parent)
}
