package kverdict

import (
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"kverdict.dev/clients/go/kverdictv1"
)

// A CallError says why a whole call has no answer.
type CallError struct {
	// Code is InvalidArgument for a bad fact, and ResourceExhausted for one of the server's limits.
	Code codes.Code
	// Message says what is wrong, starting with Field.
	Message string
	// Field is the path of the bad field. Empty: no single field is at fault.
	Field string
	// Remedy says how to supply missing evidence. Empty: Message says all.
	Remedy string

	cause error
}

func (e *CallError) Error() string {
	return e.GRPCStatus().String()
}

// GRPCStatus lets [status.Code] and [status.FromError] read the error.
func (e *CallError) GRPCStatus() *status.Status {
	if e.cause == nil {
		return status.New(e.Code, e.Message)
	}
	return status.Convert(e.cause)
}

// Unwrap returns gRPC's own error.
func (e *CallError) Unwrap() error {
	return e.cause
}

// asCallError leaves alone nil, and an error that is no gRPC status.
func asCallError(err error) error {
	failure, isStatus := status.FromError(err)
	if err == nil || !isStatus {
		return err
	}
	call := &CallError{Code: failure.Code(), Message: failure.Message(), cause: err}
	for _, detail := range failure.Details() {
		if parts, ok := detail.(*kverdictv1.Error); ok {
			call.Field, call.Remedy = parts.GetField(), parts.GetRemedy()
		}
	}
	return call
}
