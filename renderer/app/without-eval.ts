import { z } from 'zod';

// The content security policy forbids eval, which zod would otherwise try as each schema is defined.
z.config({ jitless: true });
