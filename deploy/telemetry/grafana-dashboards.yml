apiVersion: 1
providers:
  - {name: storyhall, type: file, options: {path: /etc/grafana/dashboards}}
