import { Controller } from '@nestjs/common';
import { Connections } from '../resources/connections';
import { resourceController } from './resource.controller';

@Controller('v1/connections')
export class ConnectionsController extends resourceController('Connection', { read: 'viewer', write: 'admin' }) {
  constructor(connections: Connections) {
    super(connections);
  }
}
