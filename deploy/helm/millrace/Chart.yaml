apiVersion: v2
name: millrace
description: Keeps other systems in step with a database, in real time.
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [change-data-capture, postgresql, kafka]
