// Package deploy holds the servers' configuration, which compose.yaml and the local cluster share.
package deploy

import _ "embed"

// NATS is the configuration of each NATS server.
//
//go:embed nats.conf
var NATS string

// Nginx is the load balancer's part of nginx's http block.
//
//go:embed nginx.conf
var Nginx string
