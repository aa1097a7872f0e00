package org.hmsx;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.util.EnumSet;
import org.hmsx.Device.Feature;
import org.hmsx.HmsxException.Status;
import org.junit.Test;

public final class DevicesTest extends ThreeTips {
    @Test
    public void theVersionHasThreeNumbers() {
        assertTrue(Hmsx.version(), Hmsx.version().matches("\\d+\\.\\d+\\.\\d+"));
    }

    @Test
    public void theCpuComesFirst() {
        Device cpu = Hmsx.devices().get(0);
        assertEquals("cpu:0", cpu.name());
        assertEquals("cpu", cpu.plugin());
        assertFalse(cpu.problem().isPresent());
        assertEquals(0, cpu.memoryBytes());
        assertTrue(cpu.features().containsAll(EnumSet.of(Feature.DOUBLE, Feature.SINGLE)));
        assertFalse(cpu.features().contains(Feature.GPU));

        Details details = instance.details();
        assertEquals(cpu.name(), details.device());
        assertEquals(cpu.description(), details.description());
        assertEquals(cpu.kernels().get(0), details.kernel());
        assertFalse(details.note().isPresent());
        assertTrue(details.memoryBytes() > 0);
    }

    @Test
    public void pluginsNameTheirFiles() {
        Plugin cpu = Hmsx.plugins().stream().filter(p -> p.name().equals("cpu")).findAny().get();
        assertTrue(cpu.isLoaded());
        assertFalse(cpu.problem().isPresent());
        assertTrue(new File(cpu.path()).isFile());
    }

    @Test
    public void everyCpuKernelAndPrecisionCanBeChosen() {
        for (String kernel : Hmsx.devices().get(0).kernels())
            for (Precision precision : Precision.values())
                try (Instance chosen = open(builder().kernel(kernel).precision(precision))) {
                    assertEquals(kernel, chosen.details().kernel());
                    assertEquals(precision, chosen.details().precision());
                    assertEquals(logLikelihood(LENGTHS),
                                 chosen.treeLogLikelihood(0, PARENTS, LENGTHS),
                                 precision == Precision.SINGLE ? 1e-4 : TOLERANCE);
                }
    }

    @Test
    public void aListOfDevicesSaysWhyOneGaveWay() {
        try (Instance chosen = builder().device("absent,reference").build()) {
            assertEquals("reference:0", chosen.details().device());
            assertTrue(chosen.details().note().get().contains("absent"));
        }
    }

    @Test
    public void namesStayText() {
        String name = "gpu\u00e9\ud83e\uddec%s";
        assertFails(Status.NO_DEVICE, name, () -> builder().device(name).build());
        assertSays(IllegalArgumentException.class, "NUL", () -> builder().device("cpu\0x"));
    }

    @Test
    public void theBuildersCountsAreKept() {
        try (Instance small = builder().bufferCount(4).matrixCount(7).threadLimit(1).build()) {
            Class<IllegalArgumentException> type = IllegalArgumentException.class;
            assertSays(type, "0 to 3", () -> small.rootLogLikelihood(0, 4));
            assertSays(type, "0 to 6", () -> small.getMatrix(7, new double[32]));
            assertSays(type, "0 to 2", () -> small.setFrequencies(3, FREQUENCIES));
            assertEquals(1, small.details().threadCount());
        }
    }

    @Test
    public void workThatCannotFitIsRefused() {
        assertFails(Status.MEMORY, "bytes are needed",
                    () -> Instance.builder(1 << 20, 4096, Integer.MAX_VALUE).build());
    }

    @Test
    public void aShapeCanBeTimed() {
        assertTrue(builder().measureSeconds() > 0);
        assertFails(Status.NO_DEVICE, "absent", () -> builder().device("absent").measureSeconds());
    }
}
