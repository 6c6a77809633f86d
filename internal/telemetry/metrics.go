package telemetry

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"storyhall/events"
)

const prefix = "storyhall_"

var seconds = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10}

// Metrics is one node's figures, for Prometheus.
type Metrics struct {
	registry *prometheus.Registry
	requests *prometheus.HistogramVec
	effects  *prometheus.HistogramVec
	commits  prometheus.Histogram
	events   *prometheus.CounterVec

	byAnswer sync.Map                      // answer → prometheus.Observer, which spares hashing the labels
	byType   map[string]prometheus.Counter // belongs to the writer
}

type answer struct {
	method, route string
	status        int
}

// NewMetrics returns the figures that are counted as things happen, with those of the process.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	timing := func(name, help string) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Name: prefix + name, Help: help, Buckets: seconds}
	}
	return &Metrics{
		registry: registry,
		requests: with.NewHistogramVec(timing("request_seconds", "Time to the first byte of each answer."), []string{"method", "route", "status"}),
		effects:  with.NewHistogramVec(timing("effect_seconds", "Each try of a call to the outside."), []string{"kind", "outcome"}),
		commits:  with.NewHistogram(timing("commit_seconds", "Each append to the log, with its sync.")),
		events:   with.NewCounterVec(prometheus.CounterOpts{Name: prefix + "events_total", Help: "Events that this node has written."}, []string{"type"}),
		byType:   map[string]prometheus.Counter{},
	}
}

// Handler serves the figures.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

func (m *Metrics) answered(a answer, took time.Duration) {
	observer, known := m.byAnswer.Load(a)
	if !known {
		observer = m.requests.WithLabelValues(a.method, a.route, strconv.Itoa(a.status))
		m.byAnswer.Store(a, observer)
	}
	observer.(prometheus.Observer).Observe(took.Seconds())
}

// Appended is the writer's Appended.
func (m *Metrics) Appended(c events.Commit, took time.Duration) {
	m.commits.Observe(took.Seconds())
	for _, e := range c.Events {
		counter := m.byType[e.Type]
		if counter == nil {
			counter = m.events.WithLabelValues(e.Type)
			m.byType[e.Type] = counter
		}
		counter.Inc()
	}
}

// Tried is the effects' Tried.
func (m *Metrics) Tried(kind string, took time.Duration, err error) {
	outcome := "ok"
	if err != nil {
		outcome = "failed"
	}
	m.effects.WithLabelValues(kind, outcome).Observe(took.Seconds())
}

// Counter adds a count that is kept elsewhere.
func (m *Metrics) Counter(name, help string, read func() uint64) {
	m.registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{Name: prefix + name, Help: help}, func() float64 { return float64(read()) }))
}

// Gauge adds a figure that is read at each scrape. read calls set for each value of the labels, or not at all if it can't tell.
func (m *Metrics) Gauge(name, help string, read func(set Set), labels ...string) {
	m.registry.MustRegister(gauge{prometheus.NewDesc(prefix+name, help, labels, nil), read})
}

// Set gives a gauge's value.
type Set func(value float64, labels ...string)

// Flag is Set for a yes or no.
func (set Set) Flag(yes bool, labels ...string) {
	if yes {
		set(1, labels...)
	} else {
		set(0, labels...)
	}
}

type gauge struct {
	*prometheus.Desc
	read func(Set)
}

func (g gauge) Describe(to chan<- *prometheus.Desc) { to <- g.Desc }

func (g gauge) Collect(to chan<- prometheus.Metric) {
	g.read(func(value float64, labels ...string) {
		to <- prometheus.MustNewConstMetric(g.Desc, prometheus.GaugeValue, value, labels...)
	})
}
