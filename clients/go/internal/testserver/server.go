// Package testserver runs real kverdict servers on loopback, for the tests and the load program.
package testserver

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// A Server is one replica. It keeps its addresses when it is started again.
type Server struct {
	Address        string
	MetricsAddress string

	flags   []string
	process *os.Process
	exited  chan struct{}
	exitErr error
}

// Start runs `$KVERDICT_BINARY serve` with flags on free ports, and waits until it listens.
func Start(flags ...string) (*Server, error) {
	s := &Server{flags: flags}
	if err := pickAddresses(&s.Address, &s.MetricsAddress); err != nil {
		return nil, err
	}
	return s, s.Restart()
}

// Restart starts a stopped server again.
func (s *Server) Restart() error {
	binary := os.Getenv("KVERDICT_BINARY")
	if binary == "" {
		return errors.New("set KVERDICT_BINARY to the absolute path of the kverdict program")
	}
	log, err := os.CreateTemp("", "kverdict-log-")
	if err != nil {
		return err
	}
	defer log.Close()
	command := exec.Command(binary,
		append([]string{"serve", "--listen", s.Address, "--metrics-listen", s.MetricsAddress}, s.flags...)...)
	command.Stderr = log
	if err := command.Start(); err != nil {
		return errors.Join(err, os.Remove(log.Name()))
	}
	s.process, s.exited, s.exitErr = command.Process, make(chan struct{}), nil
	go func() {
		defer close(s.exited)
		defer os.Remove(log.Name())
		if err := command.Wait(); err != nil {
			text, _ := os.ReadFile(log.Name())
			s.exitErr = fmt.Errorf("kverdict serve: %w\n%s", err, text[max(0, len(text)-4000):])
		}
	}()
	if err := Await("the server to listen", s.listening); err != nil {
		s.Kill()
		return err
	}
	return nil
}

// Stop sends SIGTERM and waits. Any exit status but 0 is an error.
func (s *Server) Stop() error {
	s.process.Signal(syscall.SIGTERM) // It fails only after an exit, which is reported below.
	overdue := time.AfterFunc(time.Minute, s.Kill)
	defer overdue.Stop()
	<-s.exited
	return s.exitErr
}

// Kill sends SIGKILL and waits. It does nothing to a server that has exited.
func (s *Server) Kill() {
	s.process.Kill()
	<-s.exited
}

// PID is the id of the running process.
func (s *Server) PID() int {
	return s.process.Pid
}

func (s *Server) listening() (bool, error) {
	select {
	case <-s.exited:
		return false, errors.Join(errors.New("the server exited"), s.exitErr)
	default:
	}
	for _, address := range []string{s.Address, s.MetricsAddress} {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return false, nil
		}
		conn.Close()
	}
	return true, nil
}

// Await polls until probe is true or fails, for at most a minute.
func Await(what string, probe func() (bool, error)) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if done, err := probe(); err != nil {
			return fmt.Errorf("waiting for %s: %w", what, err)
		} else if done {
			return nil
		}
	}
	return fmt.Errorf("waited a minute in vain for %s", what)
}

func pickAddresses(addresses ...*string) error {
	for _, address := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer listener.Close() // Held until all are picked, so that they differ.
		*address = listener.Addr().String()
	}
	return nil
}
