import { Cloud, Database, Layers, Leaf, type LucideIcon, Plug, RefreshCw, Webhook } from 'lucide-react';

export interface ConnectorLook {
  readonly title: string;
  readonly icon: LucideIcon;
}

const LOOKS = new Map<string, ConnectorLook>([
  ['postgres', { title: 'PostgreSQL', icon: Database }],
  ['postgres-cdc', { title: 'PostgreSQL', icon: Database }],
  ['mysql', { title: 'MySQL', icon: Database }],
  ['mongodb', { title: 'MongoDB', icon: Leaf }],
  ['polling', { title: 'Polling', icon: RefreshCw }],
  ['kafka', { title: 'Kafka', icon: Layers }],
  ['http', { title: 'HTTP', icon: Webhook }],
  ['salesforce', { title: 'Salesforce', icon: Cloud }],
  ['salesforce-push-topic', { title: 'Salesforce push topic', icon: Cloud }],
  ['salesforce-platform-event', { title: 'Salesforce platform event', icon: Cloud }],
]);

/** For any type of connection, source or destination. One of a connector app goes by its type. */
export const lookOf = (type: string): ConnectorLook => LOOKS.get(type) ?? { title: type, icon: Plug };
