package child

import (
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// CanSuspend is true if [Process.Suspend] works on this system.
const CanSuspend = false

// A family is a job object. The system kills its processes when its handle
// closes, as it does however this program ends.
type family struct{ job windows.Handle }

func startFamily(command *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job}
	// In a group of its own, the program does not get the console's Ctrl-C.
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := command.Start(); err != nil {
		f.release()
		return nil, err
	}
	if err := f.adopt(command.Process.Pid); err != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
		f.release()
		return nil, err
	}
	return f, nil
}

func (f *family) adopt(pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	return windows.AssignProcessToJobObject(f.job, process)
}

func (f *family) suspend() {}
func (f *family) resume()  {}
func (f *family) kill()    { _ = windows.TerminateJobObject(f.job, 1) }
func (f *family) release() { _ = windows.CloseHandle(f.job) }
