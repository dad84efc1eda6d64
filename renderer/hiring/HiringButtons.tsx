import { useMutation } from '@tanstack/react-query'
import { Building2, ChevronDown, Download, FileUp, FolderUp, Plus, Workflow } from 'lucide-react'
import { useState } from 'react'
import { RoleDialog } from '../role/RoleDialog.tsx'
import { Button } from '../ui/Button.tsx'
import { Menu } from '../ui/Menu.tsx'
import { exportRoles } from './exportRoles.ts'
import { NextRoleDialog } from './NextRoleDialog.tsx'
import { chooseFolderToImport, choosePersonnelFiles } from './sources.ts'
import { TemplateDialog } from './TemplateDialog.tsx'

export function HiringButtons() {
  const [asking, setAsking] = useState<'role' | 'next' | 'template'>()
  const close = () => setAsking(undefined)
  const save = useMutation({ mutationFn: () => exportRoles() })
  return (
    <>
      <Menu
        items={[
          { key: 'next', name: 'Hire the next role', icon: Workflow, choose: () => setAsking('next') },
          { key: 'template', name: 'Hire from the template', icon: Building2, choose: () => setAsking('template') },
          { key: 'files', name: 'Import files', icon: FileUp, choose: choosePersonnelFiles },
          { key: 'folder', name: 'Import a folder', icon: FolderUp, choose: chooseFolderToImport },
          { key: 'export', name: 'Export everyone', icon: Download, choose: () => save.mutate() },
        ]}
      >
        <Button tone="quiet" icon={ChevronDown}>
          Hiring
        </Button>
      </Menu>
      <Button icon={Plus} onClick={() => setAsking('role')}>
        Add a role
      </Button>
      {asking === 'role' && <RoleDialog onClose={close} />}
      {asking === 'next' && <NextRoleDialog onClose={close} />}
      {asking === 'template' && <TemplateDialog onClose={close} />}
    </>
  )
}
