import type { Preset } from '../../office/connections/connector.ts'

export const presets: Preset[] = [
  {
    id: 'gmail',
    title: 'Gmail',
    settings: { smtp: 'smtps://smtp.gmail.com:465', imap: 'imaps://imap.gmail.com:993' },
    asks: ['from', 'user'],
    help: 'Gmail needs an app password, not your usual one. Turn on 2-Step Verification in your Google Account, then make one under “App passwords”. Your user name is your full address.',
    link: 'https://myaccount.google.com/apppasswords',
  },
  {
    id: 'icloud',
    title: 'iCloud Mail',
    settings: { smtp: 'smtp://smtp.mail.me.com:587', imap: 'imaps://imap.mail.me.com:993' },
    asks: ['from', 'user'],
    help: 'iCloud needs an app-specific password. In your Apple Account, open “Sign-In and Security”, then “App-Specific Passwords”. Your user name is your full iCloud address.',
    link: 'https://account.apple.com',
  },
  {
    id: 'fastmail',
    title: 'Fastmail',
    settings: { smtp: 'smtps://smtp.fastmail.com:465', imap: 'imaps://imap.fastmail.com:993' },
    asks: ['from', 'user'],
    help: 'Fastmail needs an app password. In its settings, open “Privacy & Security”, and make one with access to mail (IMAP and SMTP). Your user name is the address that you sign in with.',
    link: 'https://app.fastmail.com/settings/security',
  },
]
