package main

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"kverdict.dev/clients/go/internal/testserver"
)

// counters returns the series of a counter that are not zero, summed by the values of these labels,
// which are joined by spaces.
func counters(server *testserver.Server, name string, labels ...string) (map[string]int64, error) {
	client := http.Client{Timeout: time.Minute}
	response, err := client.Get("http://" + server.MetricsAddress + "/metrics")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if err != nil {
		return nil, err
	}
	sums := map[string]int64{}
	for _, series := range families[name].GetMetric() {
		if count := int64(series.GetCounter().GetValue()); count != 0 {
			sums[labelValues(series, labels)] += count
		}
	}
	return sums, nil
}

func labelValues(series *dto.Metric, labels []string) string {
	values := make([]string, len(labels))
	for _, pair := range series.Label {
		if i := slices.Index(labels, pair.GetName()); i >= 0 {
			values[i] = pair.GetValue()
		}
	}
	return strings.Join(values, " ")
}

const (
	residentNow  = "VmRSS:"
	residentPeak = "VmHWM:"
)

// memoryMiB returns one of the two figures above, as the kernel counts it.
func memoryMiB(server *testserver.Server, figure string) (float64, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.PID()))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), figure)
	var kib float64
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return 0, fmt.Errorf("reading the server's %s %w", figure, err)
	}
	return kib / 1024, nil
}
