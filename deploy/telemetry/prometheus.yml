global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: storyhall
    static_configs:
      - targets: ["storyhall-1:9464", "storyhall-2:9464"]
